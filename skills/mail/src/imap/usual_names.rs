//! What providers and mail programs call the special folders, where the server does not mark them.

use belay_plan::fold;

use super::FolderRole;

const USUAL_NAMES: [(FolderRole, &str); 5] = [
    (
        FolderRole::Sent,
        "sent|sent items|sent messages|sent mail|gesendet|gesendete elemente|gesendete objekte|envoyés|\
        éléments envoyés|messages envoyés|enviados|enviadas|elementos enviados|itens enviados|mensagens enviadas|\
        inviata|inviati|posta inviata|verzonden|verzonden items|skickat|skickade objekt|sendt|sendt post|\
        sendte elementer|lähetetyt|wysłane|elementy wysłane|odeslané|odeslaná pošta|elküldött elemek|trimise|\
        elemente trimise|gönderilmiş öğeler|gönderilenler|απεσταλμένα|отправленные|надіслані|פריטים שנשלחו|\
        العناصر المرسلة|已发送|已发送邮件|已傳送|寄件備份|送信済み|送信済みアイテム|送信済みメール|보낸 편지함|\
        보낸메일함",
    ),
    (
        FolderRole::Drafts,
        "drafts|draft|entwürfe|brouillons|borradores|rascunhos|bozze|concepten|utkast|kladder|kladd|luonnokset|\
        robocze|kopie robocze|wersje robocze|koncepty|piszkozatok|ciorne|schițe|taslaklar|πρόχειρα|черновики|\
        чернетки|טיוטות|المسودات|草稿箱|草稿|草稿匣|下書き|임시 보관함",
    ),
    (
        FolderRole::Trash,
        "trash|deleted items|deleted messages|bin|papierkorb|gelöscht|gelöschte elemente|gelöschte objekte|\
        corbeille|éléments supprimés|messages supprimés|papelera|elementos eliminados|lixeira|itens excluídos|\
        itens eliminados|cestino|posta eliminata|prullenbak|verwijderde items|papperskorg|papperskorgen|\
        borttaget|borttagna objekt|papirkurv|slettet post|slettede elementer|roskakori|poistetut|kosz|\
        elementy usunięte|koš|odstraněná pošta|kuka|törölt elemek|coș de gunoi|elemente șterse|çöp kutusu|\
        silinmiş öğeler|διαγραμμένα|корзина|удаленные|удалённые|кошик|видалені|פריטים שנמחקו|العناصر المحذوفة|\
        已删除|已删除邮件|刪除的郵件|垃圾桶|ゴミ箱|ごみ箱|削除済みアイテム|휴지통|지운 편지함",
    ),
    (
        FolderRole::Junk,
        "junk|spam|junk e-mail|junk email|junk mail|bulk mail|junk-e-mail|spamverdacht|courrier indésirable|\
        indésirables|pourriel|correo no deseado|lixo eletrônico|lixo eletrónico|e-mail de lixo|\
        posta indesiderata|ongewenste e-mail|skräppost|uønsket mail|uønsket post|søppelpost|roskaposti|\
        wiadomości-śmieci|nevyžádaná pošta|levélszemét|e-mail nedorit|gereksiz e-posta|istenmeyen e-posta|\
        ανεπιθύμητη αλληλογραφία|спам|нежелательная почта|небажана пошта|דואר זבל|البريد الإلكتروني غير الهام|\
        垃圾邮件|垃圾箱|垃圾郵件|迷惑メール|정크 메일|스팸메일함",
    ),
    (
        FolderRole::Archive,
        "archive|archives|archiv|archivo|arquivo|arquivo morto|archivio|archief|arkiv|arkisto|archiwum|archívum|\
        arhivă|arşiv|архив|архів|归档|存档|封存|アーカイブ|보관함",
    ),
];

pub fn role_of(name: &str) -> Option<FolderRole> {
    // The capital of Turkish "i" keeps its dot as a mark of its own.
    let name = fold(name).replace("i\u{307}", "i");
    let is_among = |names: &str| names.split('|').any(|usual| fold(usual) == name);
    USUAL_NAMES.iter().find(|(_, names)| is_among(names)).map(|(role, _)| *role)
}
